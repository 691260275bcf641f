import files from "../wasm/lessons-en.js";
import type { LessonFile, LessonText, PredictionText, ServerName, Verdict } from "../wasm/types.js";
import { loadTools } from "./load-tools.js";
import { type Lang, Playground } from "./playground.js";

export type { GoalResult, Sprung, Verdict } from "../wasm/types.js";

export interface Prediction extends PredictionText {
  /** Run it after the lesson's `setup`: the last reply bears the answer out. */
  script: string;
  /** The index of the right option. */
  answer: number;
}

/** A lesson in one language. In its sentences, backticks mark code. */
export interface Lesson extends Omit<LessonText, "predictions"> {
  id: string;
  /** The key that the goals are about. */
  stream: string;
  /** The servers on which its set-up and its solution work. */
  servers: ServerName[];
  /** The script that makes the situation. */
  setup: string;
  /** A script that passes, when run after `setup`. */
  solution: string;
  /** Other scripts that pass. */
  alternatives: string[];
  /** Tempting scripts that fail. */
  mistakes: string[];
  predictions: Prediction[];
}

const script = (lines: string[] = []): string => lines.join("\n");

function lessonOf(file: LessonFile, text: LessonText = file.text): Lesson {
  return {
    id: file.id,
    ...text,
    stream: file.stream,
    servers: file.servers,
    setup: script(file.setup),
    solution: script(file.solution),
    alternatives: file.alternatives.map(script),
    mistakes: file.mistakes.map((mistake) => script(mistake.script)),
    predictions: file.predictions.map(({ run, answer }, index) => ({
      ...(text.predictions[index] as PredictionText),
      script: script(run),
      answer,
    })),
  };
}

/** Every lesson in order, in English. */
export const lessons: Lesson[] = files.map((file) => lessonOf(file));

/** The lessons in a language, whose text is downloaded only now. */
export async function loadLessons(lang: Lang): Promise<Lesson[]> {
  if (lang === "en") return lessons;
  if (lang !== "zh-CN") {
    throw new RangeError(`lang must be "en" or "zh-CN", not ${JSON.stringify(lang)}.`);
  }
  const { default: texts } = await import("../wasm/lessons-zh-CN.js");
  return files.map((file) => lessonOf(file, texts[file.id]));
}

/** Judges a playground as it stands now. Its history must begin with the lesson's `setup`. */
export async function judge(lesson: Pick<Lesson, "id">, playground: Playground): Promise<Verdict> {
  const file = files.find(({ id }) => id === lesson.id);
  if (!file) throw new RangeError(`There is no lesson ${JSON.stringify(lesson.id)}.`);
  // The fork stays where the playground stands now, whatever is run during the wait.
  const soFar = playground.fork();
  try {
    return (await loadTools()).judgeLesson(JSON.stringify(file), Playground.engineOf(soFar));
  } finally {
    soFar.free();
  }
}
