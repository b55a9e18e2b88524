// The page reads well without this script. It adds filters, relative times, copy buttons and the staleness warning.
import { enableCopyButtons } from './copy.ts';
import { enableFilters } from './filter.ts';
import { showTimes } from './times.ts';

const form = document.querySelector<HTMLFormElement>('form[role=search]');
if (form) enableFilters(form, showTimes);
enableCopyButtons();
showTimes();
setInterval(showTimes, 30_000);
