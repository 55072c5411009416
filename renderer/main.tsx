import { createRoot } from 'react-dom/client';
import { App } from './features/shell/app.tsx';
import { launch } from './state/launch.ts';
import { obeyPageCommands } from './state/page-commands.ts';
import { recoverTimeline } from './state/timeline-recovery.ts';
import './ui/theme.css';

const root = document.getElementById('root');
if (root === null) throw new Error('The page has no root element.');

void launch();
obeyPageCommands();
recoverTimeline();
createRoot(root).render(<App />);
