/** The codes in what was scanned, typed or pasted. A space may be part of one, so it divides nothing. */
export function codesIn(text: string): string[] {
  const pieces = text.normalize('NFKC').split(/[\r\n\t,;、]+/);
  return pieces.map((piece) => piece.trim()).filter(Boolean);
}

/** Adds the codes that are new whatever their case, and names those that are not. */
export function withCodes(present: string[], given: string[]) {
  const seen = new Set(present.map((code) => code.toLowerCase()));
  const codes = [...present];
  const repeated: string[] = [];
  for (const code of given) {
    (seen.has(code.toLowerCase()) ? repeated : codes).push(code);
    seen.add(code.toLowerCase());
  }
  return { codes, repeated };
}
