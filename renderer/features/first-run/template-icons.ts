import { File, FlaskConical, FolderInput, GitPullRequest, Inbox, type LucideIcon } from 'lucide-react';
import { type TemplateId, templateIds } from '../../../shared/agent/templates.ts';

export const TEMPLATE_ICONS: Record<TemplateId, LucideIcon> = {
  inbox: Inbox,
  queue: FolderInput,
  'failing-tests': FlaskConical,
  'pull-requests': GitPullRequest,
  blank: File,
};

export const TEMPLATE_IDS = templateIds({ isWindows: navigator.userAgent.includes('Windows') });
