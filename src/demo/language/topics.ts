const FILLER = new Set(
  (
    "the and for are our can may what whats how many much does did with from that this please could would you tell " +
    "about under say says which when where who company policy policies allowed per look find"
  ).split(" "),
);

/** The words that a question is about. Chinese has no spaces, so each pair of characters stands for a word. */
export function topicsOf(text: string): string[] {
  const english = text.toLowerCase().replace(/\bcite\b[^.?!]*/g, "");
  const words = english.match(/[a-z]{3,}/g) ?? [];
  const pairs = [...text.replace(/政策|规定|制度|公司/g, " ").matchAll(/(?=(\p{Script=Han}{2}))/gu)].map(
    ([, pair = ""]) => pair,
  );
  return [...new Set([...words.filter((word) => !FILLER.has(word)), ...pairs])];
}

/** The documents whose titles fit the topics best, in the order given. */
export function bestFitting<Document extends { title: string }>(documents: Document[], topics: string[]): Document[] {
  const fit = ({ title }: Document): number => topics.filter((topic) => title.toLowerCase().includes(topic)).length;
  const best = documents.reduce((most, document) => Math.max(most, fit(document)), 0);
  return documents.filter((document) => fit(document) === best);
}
