// What the server's calls give. The .cpp files beside this folder make them.

declare const CodeMirror: typeof import("codemirror");
type Editor = import("codemirror").Editor;
type Child = Node | string | number | false | null | undefined;

interface Standing {
  id: string;
  title: string;
  passed: boolean;
  attempts: number;
}
interface Ladder extends Standing {
  track: string;
  steps: Standing[];
  ways: Standing[];
}
interface Course {
  labs: Ladder[];
  current: string;
}
interface Picture {
  name: string;
  made: string;
}

interface Markdown {
  type: string;
  text: string;
  language: string;
  number: number;
  toTheRight: boolean;
  parts: Markdown[];
  figure?: string;
  lab?: string;
  isFile?: boolean;
}
interface Lab {
  id: string;
  title: string;
  ladder: Ladder;
  lesson: Markdown;
  hints: Markdown[];
  hintCount: number;
  extension: string;
  hasSolution: boolean;
  pictures: Picture[];
}
interface NumberedLine {
  number: number;
  text: string;
}
interface Hunk {
  shared: boolean;
  yours: NumberedLine[];
  answer: NumberedLine[];
}
interface SavedFile {
  name: string;
  path: string;
  text: string;
  version: string;
  isUtf8: boolean;
  origin?: string;
  backup?: string;
}

interface Finding {
  kind: string;
  message: string;
  advice: string;
  file: string;
  line: number | null;
  other_file: string | null;
  other_line: number | null;
  case: string;
  picture: string;
}
interface Goal {
  name: string;
  met: boolean | null;
  says: string;
  advice: string;
  detail: string;
  isShown: boolean;
}
interface CheckReport {
  verdict: "pass" | "fail" | "unchecked";
  reason: string;
  seed: number;
  version: string;
  where: string;
  findings: Finding[];
  warnings: Finding[];
  goals: Goal[];
  passed_cases: string[];
  not_tried: string[];
  results: Record<string, number>;
  output: string;
  parts: { lab: string; answers: string; file: string; yours: boolean }[];
  pictures: Picture[];
  isRight: boolean;
  canBeDebugged: boolean;
  nextStep: Standing | null;
  nextLab: Standing | null;
}

interface MemoryRequest {
  space: string;
  use: string;
  cost: number;
  ideal: number;
  bytes: number;
  offsets: number[];
  array?: string;
  who?: string;
  count?: number;
}
interface Version {
  seconds: number;
  flops: number;
  bytes: number;
}
interface Rung {
  id: string;
  name: string;
  course: number | null;
  hasOwnShape: boolean;
  versions: Version[];
}
interface LineCost {
  line: number;
  share: number;
  requests: MemoryRequest[];
}
interface KernelTime {
  name: string;
  count: number;
  seconds: number;
  registers: number;
  spill_bytes: number;
  occupancy: number;
  occupancy_limit: string;
}
interface Speed {
  text: string;
  gpu: string;
  isMeasured: boolean;
  workload: string;
  countedCase: string;
  seconds: number;
  estimate: { gpu: string; declined: string | null; kernels: KernelTime[] };
  cause?: { name: string; advice: string };
  peer?: { name: string; seconds: number };
  roofs: { bytes: number; flops: number; unit: string } | null;
  ladder: Rung[];
  lines: LineCost[];
  ptx: { text: string; lines: number[] };
}

interface SourceLine {
  file: string;
  number: number;
}
interface Stop {
  number: number;
  moment: number;
  who: string;
  work: number;
  line: SourceLine | null;
}
interface RecordedFinding {
  kind: string;
  message: string;
  advice: string;
  isWarning: boolean;
  stops: Stop[];
}
interface Work {
  id: number;
  name: string;
  stream: string;
  route: string;
  after: number[];
  isKernel: boolean;
  bytes: number;
  moment: number;
}
interface Recording {
  session: number;
  mainFile: string;
  sources: Record<string, string>;
  cases: string[];
  case: string;
  seed: number;
  end: number;
  cut: string;
  output: string;
  findings: RecordedFinding[];
  works: Work[];
  workCount: number;
}
interface Timeline {
  moments: number[];
  warps: number[];
  activeLanes: number[];
  barriers: number[];
  earlier: number;
  later: number;
}
interface Launch {
  name: string;
  grid: number[];
  threads: number[];
  block: number;
  warp: number;
  firstBlock: number;
  blocks: string;
  warps: { status: string; lanes: number; line: SourceLine | null }[];
  timeline: Timeline;
}
interface ArrayPicture {
  id: number;
  name: string;
  isShared: boolean;
  type: string;
  shape: number[];
  size: number;
  firstWrong: number | null;
  width: number;
  first: number;
  rows: number;
  columns: number;
  values: string;
  warps: string;
  uses: string;
  now: string;
  verdicts: string;
}
interface ElementTouch {
  moment: number;
  lane: number;
  writes: boolean;
  canBeVisited: boolean;
  text: string;
  value: string;
}
interface ElementHistory {
  name: string;
  expected: string | null;
  touches: ElementTouch[];
  leftOut: number;
}
interface Moment {
  said?: string;
  refusal?: string;
  moment: number;
  lane: number;
  work: number;
  focus: string;
  line: SourceLine | null;
  stop: number;
  frame: number;
  frames: string[];
  breakpoints: (SourceLine & { id: number })[];
  variables: { name: string; type: string; value: string }[];
  rows: { expression: string; cells: string[]; trouble: string }[];
  launch: Launch | null;
  arrays: ArrayPicture[];
  inspected?: { line: SourceLine; requests: MemoryRequest[] };
  element?: ElementHistory;
}

interface Calls {
  course: Course;
  lab: Lab;
  hint: Markdown[];
  solution: { hunks?: Hunk[] };
  link: { name: string; page: Markdown };
  poll: { activity: string; notices: string[]; version?: string };
  load: SavedFile;
  save: { version: string; backup?: string; conflict?: SavedFile };
  "back-up": { backup: string };
  reset: SavedFile;
  check: CheckReport | null;
  speed: Speed;
  record: Recording;
  debug: Moment;
}
