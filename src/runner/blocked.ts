/** What an attempt needs is missing, so it says nothing of the agent. */
export class Blocked extends Error {
  override name = "Blocked";
}
