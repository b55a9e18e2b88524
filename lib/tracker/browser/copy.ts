async function copy(button: Element, code: Element): Promise<void> {
  try {
    await navigator.clipboard.writeText(code.textContent);
    button.textContent = 'Copied';
  } catch {
    // Browsers keep the clipboard from a page that was opened as a file or over plain HTTP.
    getSelection()?.selectAllChildren(code);
    button.textContent = 'Selected';
  }
  setTimeout(() => button.replaceChildren('Copy'), 1500);
}

export function enableCopyButtons(): void {
  addEventListener('click', ({ target }) => {
    if (target instanceof Element && target.matches('.command button') && target.previousElementSibling)
      void copy(target, target.previousElementSibling);
  });
}
