import { Bug } from 'lucide-react';
import { Component, type ReactNode } from 'react';
import { messageOf } from '../../shared/problem.ts';
import { Button } from './button.tsx';
import { EmptyState } from './empty-state.tsx';

/** Keeps a fault in one screen from blanking the whole window. */
export class ErrorBoundary extends Component<
  { children: ReactNode; fallback?: ReactNode },
  { message: string | null }
> {
  override state: { message: string | null } = { message: null };

  static getDerivedStateFromError(error: unknown): { message: string } {
    return { message: messageOf(error) };
  }

  override render(): ReactNode {
    if (this.state.message === null) return this.props.children;
    if (this.props.fallback !== undefined) return this.props.fallback;
    const reload = (): void => {
      location.reload();
    };
    return (
      <EmptyState
        icon={Bug}
        title="This screen could not be shown"
        actions={<Button onClick={reload}>Reload the window</Button>}
      >
        {`${this.state.message}\nYour agents are not affected.`}
      </EmptyState>
    );
  }
}
