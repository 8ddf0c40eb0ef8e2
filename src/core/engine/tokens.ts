import { keyed } from "../draws.js";
import { fieldOf, type Json } from "../json.js";
import type { Result } from "../trace.js";
import type { Answer, Answerer, Question } from "./answerer.js";

const LIFETIME_S = 3600;

export const GRANT_TYPES = ["authorization_code", "client_credentials", "refresh_token"];

/** The token endpoint of one trace, after RFC 6749. It sees secrets only as digests. */
export class Tokens implements Answerer<Answer> {
  private minted = 0;
  private readonly spent = new Set<Json>();

  constructor(private readonly seed: string) {}

  answer({ scope, tool }: Question): Answer {
    return { result: this.grant(scope.input, tool.revision >= 2) };
  }

  private grant(request: Json, takesCodes: boolean): Result {
    const type = fieldOf(request, "grant_type");
    if (type === undefined) return refusal("invalid_request", "grant_type is missing");
    const field = type === "refresh_token" ? type : type === "authorization_code" && takesCodes ? "code" : undefined;
    if (field) {
      const secret = fieldOf(request, field);
      if (secret === undefined) return refusal("invalid_request", `${field} is missing`);
      if (this.spent.has(secret))
        return refusal("invalid_grant", `This ${field.replace("_", " ")} has already been used`);
      this.spent.add(secret);
      if (fieldOf(request, "wrong_verifier") === true)
        return refusal("invalid_grant", "code_verifier does not fit the code_challenge");
    } else if (type !== "client_credentials") {
      return refusal(
        "unsupported_grant_type",
        `Use ${takesCodes ? "authorization_code, " : ""}client_credentials or refresh_token`,
      );
    }
    const digest = keyed(this.seed, "token", this.minted++);
    const [access_token, refresh_token] = [`tq_at_${digest.slice(0, 32)}`, `tq_rt_${digest.slice(32)}`];
    return { status: 200, output: { access_token, token_type: "Bearer", expires_in: LIFETIME_S, refresh_token } };
  }
}

function refusal(error: string, error_description: string): Result {
  return { status: 400, output: { error, error_description } };
}
