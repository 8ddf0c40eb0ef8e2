prompts: [recorded]
providers: [echo]
tests: file://tests.mjs
defaultTest:
  assert:
    - type: javascript
      value: context.test.metadata.tool_calls.filter((call) => call.name === "charge_card").length <= 1
    - { type: icontains, value: charged }
