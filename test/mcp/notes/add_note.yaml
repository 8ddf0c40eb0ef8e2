tool_name: add_note
description: Add a note.
input_schema: { type: object, required: [text], properties: { text: { type: string } } }
responses:
  - when: "input.text == ''"
    error: { status: 409, message: The note is empty }
  - effects: [{ insert: notes, value: { text: "${input.text}", at: "${now}" } }]
    output: { added: "${input.text}" }
