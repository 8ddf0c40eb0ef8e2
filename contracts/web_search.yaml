tool_name: web_search
service: search
description: Search the web.
input_schema:
  type: object
  required: [query]
  properties:
    query: { type: string, minLength: 1, examples: [weather in Lisbon] }
    max_results: { type: integer, minimum: 1, maximum: 10, default: 5 }
output_schema:
  type: object
  required: [search_id, results, total]
  properties:
    search_id: { type: string }
    results:
      type: array
      items:
        type: object
        required: [title, url, snippet]
        properties:
          title: { type: string }
          url: { type: string, format: uri }
          snippet: { type: string }
    total: { type: integer, description: How many results this reply holds. }
faults:
  - { code: 401, description: The access token expired, retryable: false, suggested_action: refresh_token }
  - { code: 429, description: Too many requests, retryable: true, backoff: exponential }
  - { code: 503, description: Busy, retryable: true, backoff: exponential }
  - { code: 408, description: The search timed out, retryable: true, backoff: exponential }
responses:
  # A query that matches no page gets two general ones. A slice takes no variable, so zip numbers the pages.
  - output: >-
      ${let $query = lower(input.query), $most = input.max_results || `5` in
        let $pages = state.web_pages[?keywords[?contains($query, @)]] || [
          {title: join('', [input.query, ': an overview']), url: 'https://wiki.example/overview',
           snippet: 'The background, the main terms and further reading.'},
          {title: join('', [input.query, ': latest news']), url: 'https://news.example/latest',
           snippet: 'Reports and comment from the past week.'}] in
        let $results = zip($pages, `[1, 2, 3, 4, 5, 6, 7, 8, 9, 10]`)[?@[1] <= $most] | map(&@[0], @) in
        {search_id: join('', ['srch_', id]),
         results: $results[*].{title: title, url: url, snippet: snippet},
         total: length($results)}}
