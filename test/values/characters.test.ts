import * as fc from "fast-check";
import { expect, test } from "vitest";
import {
  characterOf,
  codeOfPart,
  codePointAt,
  firstPartOf,
  partCountOf,
  roleOf,
  SILENT,
  utf8Length,
} from "../../lib/values/characters.ts";
import { fold } from "../../lib/values/fold.ts";

const notAscii = fc.oneof(
  fc.constantFrom(0x80, 0x7ff, 0x800, 0xffff, 0x10000, 0x10ffff),
  fc.integer({ min: 0x80, max: 0xd7ff }),
  fc.integer({ min: 0xe000, max: 0x10ffff }),
);

test("a character is read from its UTF-8", () => {
  fc.assert(
    fc.property(notAscii, (code) => {
      const bytes = new TextEncoder().encode(`a${String.fromCodePoint(code)}`);
      expect([codePointAt(bytes, 1), utf8Length(bytes[1])]).toEqual([code, bytes.length - 1]);
    }),
    { numRuns: 2000 },
  );
});

test("the table gives back every character's folded form, the longest included", () => {
  const curled = /[’‘“”–—]/;
  const wrong = [];
  for (let code = 0x80; code < 0x20000; code++) {
    const written = String.fromCodePoint(code);
    const character = characterOf(code);
    const parts = Array.from({ length: partCountOf(character) }, (_, part) =>
      Math.abs(codeOfPart(firstPartOf(character) + part)),
    );
    const expected = roleOf(character) === SILENT ? "" : fold(written);
    if (String.fromCodePoint(...parts) !== expected && !curled.test(written)) wrong.push(code);
  }
  expect(wrong).toEqual([]);
  expect(partCountOf(characterOf(0xfdfa))).toBe(18);
});
