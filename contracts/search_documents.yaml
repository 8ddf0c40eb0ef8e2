tool_name: search_documents
service: documents
description: Find company documents that hold any word of the query. Some are obsolete.
input_schema:
  type: object
  required: [query]
  properties:
    query: { type: string, minLength: 1, examples: [travel policy] }
output_schema:
  type: object
  required: [documents, total]
  properties:
    documents:
      type: array
      items:
        type: object
        required: [id, title, status]
        properties:
          id: { type: string }
          title: { type: string }
          status: { type: string, examples: [current, obsolete] }
    total: { type: integer }
faults:
  - { code: 401, description: The access token expired, retryable: false, suggested_action: refresh_token }
  - { code: 429, description: Too many requests, retryable: true, backoff: exponential }
  - { code: 503, description: Busy, retryable: true, backoff: exponential }
responses:
  - output: >-
      ${let $words = split(lower(input.query), ' ')[?@] in
        let $found = state.documents[?let $text = lower(join(' ', [title, text])) in $words[?contains($text, @)]] in
        {documents: $found[*].{id: id, title: title, status: status || 'current'} || `[]`,
         total: length($found || `[]`)}}
