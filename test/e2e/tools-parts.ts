/** The parts of the Tools tab. */
export function partsOf(page) {
  return {
    dialog: page.getByRole('dialog'),
    editor: page.getByRole('textbox', { name: '.mcp.json' }),
    panel: page.getByRole('complementary', { name: '.mcp.json' }),
    card: (name) => page.getByRole('region', { name: `Server ${name}` }),
    verdict: (rule, name) => page.getByRole('radiogroup', { name: rule, exact: true }).getByRole('radio', { name }),
    async choose(menu, item) {
      await page.getByRole('button', { name: menu }).click();
      await page.getByRole('menuitem', { name: item }).click();
    },
  };
}
