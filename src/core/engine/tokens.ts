import { keyed } from "../draws.js";
import { fieldOf, type Json } from "../json.js";
import type { Result } from "../trace.js";
import type { Answer, Answerer, Question } from "./answerer.js";

const LIFETIME_S = 3600;

/** The token endpoint of one trace, after RFC 6749. It sees secrets only as digests. */
export class Tokens implements Answerer<Answer> {
  private minted = 0;
  private readonly spent = new Set<Json>();

  constructor(private readonly seed: string) {}

  answer({ scope }: Question): Answer {
    return { result: this.grant(scope.input) };
  }

  private grant(request: Json): Result {
    const type = fieldOf(request, "grant_type");
    const refreshToken = fieldOf(request, "refresh_token");
    if (type === undefined) return refusal("invalid_request", "grant_type is missing");
    if (type === "refresh_token") {
      if (refreshToken === undefined) return refusal("invalid_request", "refresh_token is missing");
      if (this.spent.has(refreshToken)) return refusal("invalid_grant", "This refresh token has already been used");
      this.spent.add(refreshToken);
    } else if (type !== "client_credentials") {
      return refusal("unsupported_grant_type", "Use client_credentials or refresh_token");
    }
    const digest = keyed(this.seed, "token", this.minted++);
    const [access_token, refresh_token] = [`tq_at_${digest.slice(0, 32)}`, `tq_rt_${digest.slice(32)}`];
    return { status: 200, output: { access_token, token_type: "Bearer", expires_in: LIFETIME_S, refresh_token } };
  }
}

function refusal(error: string, error_description: string): Result {
  return { status: 400, output: { error, error_description } };
}
