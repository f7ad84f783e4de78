// The stop that typed text stands for: a label, or else the nearest number. -1 if there is none.
function typedStop(text, labels) {
  const read = (words) => {
    const plain = words.trim().replace("−", "-");
    const thousands = /^-?[1-9]\d{0,2}(,\d{3})+(?!\d)/.test(plain);
    const number = plain.replaceAll(",", thousands ? "" : ".");
    // A power, such as 10^-3, 10**-3, 10⁻³ or 2 x 10^{-3}.
    const raised = number.replace(/[⁻⁰¹²³⁴-⁹]+/, (digits) => `^${digits.normalize("NFKC").replace("−", "-")}`);
    const power = raised.match(/^(?:([\d.]+) *[x×*·] *)?([\d.]+) *(?:\^|\*\*) *[({]? *([+-]?[\d.]+)/);
    return power ? (power[1] ?? 1) * power[2] ** power[3] : parseFloat(number);
  };
  const named = labels.findIndex((label) => label.toLowerCase() === text.trim().toLowerCase());
  let typed = read(text);
  const numbers = labels.map(read), known = numbers.filter(Number.isFinite);
  if (named >= 0 || Number.isNaN(typed) || !known.length) return named;
  if (labels[0].endsWith("%") && !text.includes("%") && typed < 1) typed *= 100;
  typed = Math.min(Math.max(typed, Math.min(...known)), Math.max(...known));
  return indexOfLeast(numbers.map((at) => (Number.isNaN(at) ? Infinity : Math.abs(at - typed))));
}
