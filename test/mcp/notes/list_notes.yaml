tool_name: list_notes
description: List the notes.
input_schema: { type: object, properties: { folder: { type: string } } }
output_schema:
  type: object
  required: [notes]
  properties:
    notes:
      type: array
      items: { type: object, required: [text, at], properties: { text: { type: string }, at: { type: string } } }
responses:
  - output: { notes: "${state.notes}" }
