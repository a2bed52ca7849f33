export function median(samples: number[]): number {
  return samples.toSorted((a, b) => a - b)[Math.floor(samples.length / 2)];
}

/** Prints one line of the Markdown table. */
export function report(work: string, value: number, goal: number, unit: string, detail = ""): void {
  const shown = `${unit === "×" ? value.toFixed(2) : value.toFixed(0)} ${unit}${value > goal ? " (missed)" : ""}`;
  console.log(`| ${work} | ${goal} ${unit} | ${shown} | ${detail} |`);
}

export function reportRatio(work: string, [ours, theirs]: number[], goal: number, unit: string): void {
  report(work, ours / theirs, goal, "×", `${ours.toFixed(0)} / ${theirs.toFixed(theirs < 10 ? 1 : 0)} ${unit}`);
}
