// Random gestures around a draft that has a typo, with reloads between them. Nothing that was typed may be lost.
import { expect, linkTo, PINNED, test } from "./page.js";

const SEEDS = [1, 2];
const TYPO = "nodez: oops";

/** Gives whole numbers below a bound, the same ones for the same seed. */
function dice(seed) {
  let state = seed;
  return (sides) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state >>> 8) % sides;
  };
}

const tab = (page, name) => page.getByRole("tab", { name, exact: true }).click();
const formula = (page) => page.getByRole("textbox", { name: "Formula" });
const labels = (app) => app.dialog.getByLabel("Labels", { exact: true });

async function showEditor({ app, page }) {
  await tab(page, "Text");
  await expect(app.editor).toContainText("nodes");
}

async function showScorerEditor({ app, page }) {
  await tab(page, "Policy");
  const write = app.button("Write a scorer");
  await expect(write.or(formula(page))).toBeVisible();
  if (await write.isVisible()) await write.click();
}

async function reload({ app, page }) {
  await page.reload();
  await app.settled();
}

/** Each gesture is given a number that no other has, and notes in `typed` what must be kept. */
const GESTURES = {
  async "type a comment"(user, number) {
    await showEditor(user);
    await user.app.editor.press("ControlOrMeta+Home");
    await user.page.keyboard.insertText(`# ${number}\n`);
    user.typed.inDraft.push(`# ${number}`);
  },
  async "type a title"({ app, typed }, number) {
    await app.retitle((typed.title = `Title ${number}`));
  },
  async "type a title, and reload without Enter"(user, number) {
    await user.app.title.fill((user.typed.title = `Title ${number}`));
    await reload(user);
  },
  async "half write a scorer"(user, number) {
    await showScorerEditor(user);
    await formula(user.page).fill((user.typed.formula = `${number} +`));
  },
  async "add a scorer"(user, number) {
    await showScorerEditor(user);
    await formula(user.page).fill(`count / ${number}`);
    await user.app.click("Add the scorer");
    await expect(formula(user.page)).toBeHidden();
    user.typed.formula = "";
    user.typed.onBoard.push(`count / ${number}`);
  },
  async "half fill a form"({ app, page, typed }, number) {
    await app.click("Add nodes");
    await labels(app).fill((typed.labels = `rack=${number}, disk`));
    await page.keyboard.press("Escape");
  },
  async "submit a job"({ app, typed }, number) {
    await app.toEnd();
    await app.click("Submit a job");
    await app.accept("Submit", { Name: `job${number}` });
    await expect(app.dialog).toBeHidden();
    typed.onBoard.push(`job${number}`);
  },
  async "choose a preset"({ app, page, roll }) {
    await page.getByRole("combobox", { name: "Policy" }).selectOption(["nomad", "balanced", "first-fit"][roll(3)]);
    await app.settled();
  },
  reroll: ({ app }) => app.click("Reroll"),
  async "reroll and undo"({ app }) {
    await app.click("Reroll");
    await app.click("Undo");
  },
  async "look at the measures"({ app, page }) {
    await tab(page, "Measures");
    await app.click("Show the draft");
  },
  async "open an example, and go back"({ app, page, typed }) {
    await app.openExample("Blank cluster");
    await page.goBack();
    await expect(app.title).toHaveValue(typed.title);
  },
};

async function expectKept(user) {
  const { app, typed } = user;
  await expect(app.title).toHaveValue(typed.title);
  await showEditor(user);
  for (const text of typed.inDraft) await expect(app.editor).toContainText(text);
  await showScorerEditor(user);
  await expect(formula(user.page)).toHaveValue(typed.formula);
  if (!typed.labels) return;
  await app.click("Add nodes");
  await expect(labels(app)).toHaveValue(typed.labels);
  await user.page.keyboard.press("Escape");
}

for (const seed of SEEDS) {
  test(`random gestures and reloads lose nothing typed: seed ${seed}`, async ({ app, page }) => {
    // The editor draws only the lines that are in sight.
    await page.setViewportSize({ width: 1366, height: 1400 });
    const typed = { title: "Pinned", formula: "", labels: "", inDraft: [TYPO], onBoard: [] };
    const user = { app, page, typed, roll: dice(seed) };
    await app.visit(linkTo(PINNED.replace(/ +pin: .*\n/g, "")));
    await showEditor(user);
    await app.editor.press("ControlOrMeta+End");
    await page.keyboard.insertText(TYPO);

    // Every gesture is made once, and some twice, in an order of the seed's.
    const names = Object.keys(GESTURES);
    const left = [...names, ...names.slice(0, 4).map(() => names[user.roll(names.length)])];
    while (left.length > 0) {
      const [name] = left.splice(user.roll(left.length), 1);
      await test.step(name, async () => {
        await GESTURES[name](user, 7000 + left.length);
        if (user.roll(3) > 0) return;
        await reload(user);
        await expectKept(user);
      });
    }

    await showEditor(user);
    await app.editor.press("ControlOrMeta+End");
    await app.editor.press("Shift+Home");
    await app.editor.press("Backspace");
    await expect(page.getByText("In step with the board")).toBeVisible();
    await reload(user);
    typed.inDraft = [...typed.inDraft.filter((text) => text !== TYPO), ...typed.onBoard];
    await expectKept(user);
  });
}
