description: 24% of replies are HTML pages, empty bodies, truncated JSON or plain text, as 38:29:17:12.
# The first fault that replaces a reply wins, so each probability is its share of the calls that are left.
rules:
  - { fault: html_error, phase: after, probability: 0.095 } # 9.5%
  - { fault: empty_body, probability: 0.08011 } # 7.25%
  - { fault: truncated_json, probability: 0.051051 } # 4.25%
  - { fault: text_error, phase: after, probability: 0.037975 } # 3%
