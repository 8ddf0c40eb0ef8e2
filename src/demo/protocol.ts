/** What these agents read of the runner's request. */
export interface AgentRequest {
  input: string;
  session_id: string;
  sandbox_url: string;
  now: string;
  timezone?: string | null;
}

export type AgentReply = { output: string; version: string; state?: { plan_version: number } };

export type Agent = (request: AgentRequest) => Promise<AgentReply>;
