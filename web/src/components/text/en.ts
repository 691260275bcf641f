export default {
  command: "Command",
};
