export function median(samples: number[]): number {
  return samples.toSorted((a, b) => a - b)[Math.floor(samples.length / 2)];
}

/** Prints one line of the Markdown table. A missed goal fails the run. */
export function report(work: string, value: number, goal: number, unit: string, detail = ""): void {
  const shown = `${unit === "×" ? value.toFixed(2) : value.toFixed(0)} ${unit}${value > goal ? " (missed)" : ""}`;
  console.log(`| ${work} | ${goal} ${unit} | ${shown} | ${detail} |`);
  if (value > goal) process.exitCode = 1;
}

/** Each round measures both, one after the other, so a machine whose speed drifts leaves its ratio alone. */
export function reportRatio(work: string, rounds: number[][], goal: number, unit: string): void {
  const [ours, theirs] = [0, 1].map((side) => median(rounds.map((round) => round[side])));
  const ratio = median(rounds.map(([one, other]) => one / other));
  report(work, ratio, goal, "×", `${ours.toFixed(0)} / ${theirs.toFixed(theirs < 10 ? 1 : 0)} ${unit}`);
}
