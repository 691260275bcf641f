import { count } from "../../components/format.js";

export default {
  scene: (key: string) => `Scene of ${key}`,
  stream: "the stream",
  emptyStream: "No entries yet",
  readToHere: "read up to here",
  earlier: (n: number) => `${count(n)} earlier`,
  later: (n: number) => `${count(n)} later`,
  inAll: (n: number) => `${count(n)} in all`,
  unread: (n: number) => `${count(n)} unread`,
  piles: { held: "Being worked on", released: "Handed back", finished: "Finished", lost: "Lost" },
  nobody: "No consumer yet",
  moreConsumers: (n: number, held: number) => `${count(n)} more, holding ${count(held)}`,
  moreGroups: (n: number) => `${count(n)} more in the tables`,
  noData: "no data",
  idle: (time: string) => `idle ${time}`,
  deliveries: (times: string) => `deliveries: ${times}`,
  legend: "times delivered",
  spared: "ACKED waits",
  kept: "kept",
  table: "Stream as a table",
  intro:
    "Each group gets its own turn at every entry of the stream. An entry stays pending with the consumer that read it until that consumer finishes it or hands it back.",
  timePasses: "Time passes. Redis hands nothing back by itself: pending entries only grow idle.",
};
