// The student's file in the editor. Whenever two versions meet, the one that gives way is backed up.
import { call, messageOf } from "./api.js";
import { makeEditor, modeOf } from "./code.js";
import { button, html } from "./dom.js";
import { Draft } from "./drafts.js";
import { banner } from "./widgets.js";

export class OwnFile {
  /**
   * @param {string} lab
   * @param {SavedFile} file
   * @param {() => void} onsaved when the file on the disk is new, from here or from elsewhere
   */
  constructor(lab, file, onsaved) {
    this.lab = lab;
    this.file = file;
    this.onsaved = onsaved;
    this.draft = new Draft(file.path);
    this.state = html("span", { class: "muted grow" });
    /**
     * Saves and loads take turns.
     * @type {Promise<unknown>}
     */
    this.turn = Promise.resolve();

    let tabLeaves = false;
    const indent = modeOf(file.name) === "python" ? 4 : 2;
    const { element, editor } = makeEditor(`${file.name}. Escape and then Tab leaves the editor.`, {
      value: file.text,
      matchBrackets: true,
      extraKeys: {
        Tab: (own) => own.execCommand(own.somethingSelected() ? "indentMore" : "insertSoftTab"),
        "Shift-Tab": "indentLess",
        "Ctrl-/": "toggleComment",
        "Cmd-/": "toggleComment",
      },
      mode: modeOf(file.name),
      indentUnit: indent,
      tabSize: indent,
    });
    editor.on("keydown", (_, event) => {
      if (tabLeaves && event.key === "Tab") Object.assign(event, { codemirrorIgnore: true });
      if (event.key !== "Shift") tabLeaves = event.key === "Escape";
    });
    editor.on("changes", () => this.noteChange());
    this.element = element;
    this.editor = editor;
    this.noteChange();
    this.noteEncoding();
  }

  get isEdited() {
    return this.editor.getValue() !== this.file.text;
  }

  noteChange() {
    this.state.textContent = this.isEdited ? "● not saved" : "saved";
    if (this.isEdited) this.draft.keep(this.editor.getValue(), this.file.version);
    else this.draft.drop();
  }

  noteEncoding() {
    const { name, isUtf8 } = this.file;
    const note = `${name} is not UTF-8, so some of its letters show as \ufffd. If you save it here, the original goes to backups/.`;
    banner("encoding", "note", isUtf8 ? undefined : note);
  }

  /**
   * @template Result
   * @param {() => Promise<Result>} work
   */
  inTurn(work) {
    const done = this.turn.then(work);
    this.turn = done.catch(() => {});
    return done;
  }

  /**
   * Undo brings back what was there.
   * @param {string} text
   */
  replaceText(text) {
    const { editor } = this;
    const [cursor, scroll] = [editor.getCursor(), editor.getScrollInfo()];
    editor.replaceRange(text, { line: 0, ch: 0 }, { line: editor.lineCount(), ch: 0 });
    editor.setCursor(cursor);
    editor.scrollTo(scroll.left, scroll.top);
  }

  /** @param {SavedFile} file */
  adopt(file) {
    this.file = file;
    this.replaceText(file.text);
    this.noteChange();
    this.noteEncoding();
    banner("file");
  }

  async recoverDrafts() {
    const [newest, ...older] = (await this.draft.orphans()).filter(
      ({ key, text }) => text !== this.file.text || localStorage.removeItem(key),
    );
    for (const { key, text } of this.isEdited && newest ? [newest, ...older] : older) {
      await this.backUp(text);
      localStorage.removeItem(key);
    }
    if (!newest || this.isEdited) return;
    // If the file has changed since, the next look at it finds the conflict.
    this.file = { ...this.file, version: newest.version };
    this.replaceText(newest.text);
    localStorage.removeItem(newest.key);
    banner(
      "file",
      "note",
      `Edits to ${this.file.name} that were never saved are back in the editor.`,
    );
  }

  /** @param {string} text */
  async backUp(text) {
    const { backup } = await call("back-up", { lab: this.lab, text });
    banner("backup", "note", `The unsaved text is kept as ${backup}`);
  }

  /**
   * Whether the disk now has the editor's text.
   * @param {boolean} [overwrites]
   */
  save(overwrites = false) {
    return this.inTurn(async () => {
      const text = this.editor.getValue();
      if (text === this.file.text && !overwrites) return true;
      try {
        const { version, backup, conflict } = await call("save", {
          lab: this.lab,
          text,
          version: this.file.version,
          overwrites,
        });
        if (conflict) {
          this.showConflict();
          return false;
        }
        this.file = { ...this.file, text, version, isUtf8: true };
        this.noteChange();
        this.noteEncoding();
        banner("file", "note", backup && `The other version is kept as ${backup}`);
        return true;
      } catch (error) {
        banner(
          "file",
          "trouble",
          `${this.file.name} was not saved. ${messageOf(error)} Your text is still here.`,
          button("Download it", () => this.download()),
        );
        return false;
      }
    });
  }

  /** @param {"load" | "reset"} how */
  takeFromDisk(how) {
    return this.inTurn(async () => {
      if (this.isEdited) await this.backUp(this.editor.getValue());
      const file = await call(how, { lab: this.lab });
      this.adopt(file);
      if (file.backup) banner("file", "note", `Your version is kept as ${file.backup}`);
      this.onsaved();
    });
  }

  /** @param {string} version that the disk had a moment ago */
  follow(version) {
    return this.inTurn(async () => {
      if (version === this.file.version) return;
      const file = await call("load", { lab: this.lab });
      if (file.version === this.file.version) return;
      if (this.isEdited && file.text !== this.editor.getValue()) return this.showConflict();
      this.adopt(file);
      this.onsaved();
    });
  }

  showConflict() {
    banner(
      "file",
      "trouble",
      `${this.file.name} has changed elsewhere, and you have edits here. The one that you do not keep goes to backups/.`,
      button("Keep mine", async () => (await this.save(true)) && this.onsaved()),
      button("Take the other", () => this.takeFromDisk("load")),
    );
  }

  download() {
    const href = URL.createObjectURL(new Blob([this.editor.getValue()]));
    html("a", { href, download: this.file.name }).click();
  }

  close() {
    this.draft.release();
    banner("file");
  }
}
