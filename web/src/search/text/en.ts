import { count } from "../../components/format.js";

export default {
  filter: "Filter",
  filterOf: (group: string) => `Filter the entries of ${group}`,
  owner: "Owner contains",
  minIdle: "Min. idle (s)",
  minDeliveries: "Min. deliveries",
  any: "any",
  from: "From ID",
  to: "To ID",
  matches: (n: number) => (n === 1 ? "1 entry matches" : `${count(n)} entries match`),
  actOnAll: "Act on all",
  actOnMatches: (n: number) => `Act on all ${count(n)}`,
};
