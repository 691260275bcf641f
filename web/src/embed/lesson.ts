// What an embed needs for a lesson, downloaded when it shows one.
import { lessons } from "pelscope/lessons";
import "../lessons/lesson.js";

export function createLesson(lessonId: string, lang: string): HTMLElement {
  const ids = lessons.map(({ id }) => id);
  if (!ids.includes(lessonId)) {
    throw new RangeError(`There is no lesson "${lessonId}". Use ${ids.join(", ")}.`);
  }
  const lesson = Object.assign(document.createElement("pel-lesson"), { lessonId, lang });
  // A lesson that is moved is judged anew, which is no news to the host page.
  let wasPassed = false;
  lesson.addEventListener("pel-lesson-passed", (event) => {
    if (wasPassed) event.stopPropagation();
    wasPassed = true;
  });
  return lesson;
}
