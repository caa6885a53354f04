/** What the server says of a lesson's step. docs/lessons.md describes the fields. */
interface LessonStep {
  experiment: Experiment;
  tries: Experiment[];
  task: Task | null;
  tab: string | null;
  tool: State["tool"]["mode"];
  pace: Pace | null;
  bounds: Bounds | null;
  probes: number[][] | null;
  controls: string[];
  curve: boolean;
  log: boolean;
  pin: boolean;
  by_hand: boolean;
  /** Only a challenge has these. */
  blank?: boolean;
  fixed_samples?: boolean;
}
