import fc from "fast-check";
import { expect, test } from "vitest";
import { anonymise } from "../../src/search/anonymise.js";

test.each([
  ["Mail Ann.Lee@Corp.io, or ann.lee@corp.io.", "Mail person1@example.com, or person1@example.com."],
  ["a@x.org b@y.org c@x.org", "person1@example.com person2@company2.example.com person3@example.com"],
  [
    "input.to == 'o'neil@x.org' && ends_with(input.cc, '@x.org')",
    "input.to == 'person1@example.com' && ends_with(input.cc, '@example.com')",
  ],
  ["/users?q=ann%40corp.io and ann@corp\\.io", "/users?q=person1%40example.com and person1@example.com"],
  ["请发给josé@corp.cn谢谢", "请发给person1@example.com谢谢"],
  ['{"body":"Hi\\nann@corp.io"} ann@corp.io', '{"body":"Hi\\nperson1@example.com"} person1@example.com'],
  ["+1 (415) 867-5309, 415.867.5309 or 4158675309", "+1 (415) 555-0101, 415.555.0101 or 4155550101"],
  ["+44 20 7946 0958 is 020 7946 0958", "+44 20 7555 0101 is 020 7555 0101"],
  ["电话13812345678，或 138-1234-5678", "电话13815550101，或 138-1555-0101"],
  ["06 12 34 56 78", "06 15 55 01 01"],
])("%s", (text, replaced) => {
  expect(anonymise(text).value).toBe(replaced);
});

test("times, amounts, ids, versions and expressions stay", () => {
  const kept = [
    "2026-01-05T09:00:00+08:00",
    "2026-01-05 09:00",
    "A-1001",
    "ch_726123863100",
    1767603600,
    12345678.5,
    "192.168.100.200",
    "pkg@1.2.3",
    "state.rows[?@.id == $.input.id]",
  ];
  expect(anonymise(kept)).toEqual({ value: kept, addresses: 0, phones: 0 });
});

test("keys are replaced too, and a field's name gives away a bare number", () => {
  const { value } = anonymise({
    "ann@corp.io": { phone: 8675309, mobile: { number: "30123456" } },
    note: "ring 3012 3456",
  });
  expect(value).toEqual({
    "person1@example.com": { phone: 5550101, mobile: { number: "35550102" } },
    note: "ring 3555 0102",
  });
});

test("equal addresses stay equal, others stay apart, and none is left", () => {
  const address = fc.tuple(fc.stringMatching(/^[a-z][a-z0-9._+-]{0,6}$/), fc.domain()).map((parts) => parts.join("@"));
  const holds = fc.property(fc.array(address), (some) => {
    const all = [...some, ...some];
    const { value } = anonymise(all);
    expect(value.map((item) => value.indexOf(item))).toEqual(all.map((item) => all.indexOf(item)));
    for (const item of value) expect(item).toMatch(/^person\d+@(company\d+\.)?example\.com$/);
  });
  fc.assert(holds, { seed: 1 });
});
