import { escapeRegex } from "../../core/words.js";
import type { Evidence } from "../evidence.js";
import { answerIn, closingTurns } from "../facts/conversation.js";
import { type AgentFile, handedBackIn } from "./handed-back.js";

export type Language = "python" | "node" | "sh" | "bash" | "html";

export interface EntryFile extends AgentFile {
  language: Language;
}

const ENDINGS: [RegExp, Language][] = [
  [/\.py$/i, "python"],
  [/\.[cm]?js$/i, "node"],
  [/\.sh$/i, "sh"],
  [/\.bash$/i, "bash"],
  [/\.html?$/i, "html"],
];
const SHEBANG = /^#!.{0,80}?\b(python|node|bash|sh)[\d.]*(?:\s|$)/;
const USUAL_NAME = /(?:^|\/)(?:main|__main__|app|run|index)\.\w+$/i;
const MAIN_GUARD = /^if +__name__ *== *["']__main__["']/m;
const COMMAND = "(?:\\b(?:python[\\d.]*|node|bash|sh|run|open|execute):? |运行|执行|打开) ?[`\"']?";
const MAX_SEARCHED_CHARS = 100_000;

function languageOf({ name, content }: AgentFile): Language | undefined {
  const interpreter = SHEBANG.exec(content)?.[1] as Language | undefined;
  return interpreter ?? ENDINGS.find(([ending]) => ending.test(name))?.[1];
}

/** The file to run or inspect. Undefined where none is a program or a page. */
export function entryOf(evidence: Evidence): EntryFile | undefined {
  const all = handedBackIn(evidence).files.flatMap((file) => {
    const language = languageOf(file);
    return language ? { ...file, language } : [];
  });
  if (all.length < 2) return all[0];
  const answer = (answerIn(closingTurns(evidence)) ?? "").slice(0, MAX_SEARCHED_CHARS);
  const namedAfter = (lead: string): EntryFile[] =>
    all.filter(({ name }) => {
      const spellings = [name, name.slice(name.lastIndexOf("/") + 1)].map(escapeRegex).join("|");
      return new RegExp(`${lead}(?:\\./)?(?:${spellings})(?!\\w)`, "i").test(answer);
    });
  const [commanded, named] = [namedAfter(COMMAND), namedAfter("(?<![\\w./-])")];
  const files = [commanded, named].find((found) => found.length > 0) ?? all;

  // A script beside a page is the browser's to run.
  const hasPage = all.some(({ language }) => language === "html");
  const signs: ((file: EntryFile) => boolean)[] = [
    ({ name, language }) => USUAL_NAME.test(name) && !(hasPage && language === "node"),
    ({ language, content }) => language === "python" && MAIN_GUARD.test(content),
    ({ language }) => language === "html",
    ({ language }) => language === "sh" || language === "bash",
  ];
  const page = files === commanded ? undefined : all.find(({ language }) => language === "html");
  return (
    signs.map((sign) => files.find(sign)).find(Boolean) ??
    (files[0]?.language === "node" ? page : undefined) ??
    files[0]
  );
}
