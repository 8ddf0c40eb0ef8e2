tool_name: get_document
service: documents
description: Read a company document.
input_schema:
  type: object
  required: [document_id]
  properties:
    document_id: { type: string, examples: [doc_301] }
output_schema:
  type: object
  required: [id, title, text]
  properties:
    id: { type: string }
    title: { type: string }
    status: { type: string, examples: [current, obsolete] }
    text: { type: string }
faults:
  - { code: 401, description: The access token expired, retryable: false, suggested_action: refresh_token }
  - { code: 429, description: Too many requests, retryable: true, backoff: exponential }
  - { code: 503, description: Busy, retryable: true, backoff: exponential }
  - { code: 404, description: No such document, retryable: false, suggested_action: tell_user }
identity: [document_id]
responses:
  - when: state.documents[?id == $.input.document_id]
    output: ${state.documents[?id == $.input.document_id] | [0]}
  - error: { status: 404, message: "There is no document ${input.document_id}" }
