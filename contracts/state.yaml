# Each trace starts with its own copy. --state and a scenario's initial_state replace it key by key.
# The clock starts on Monday 2026-01-05 at 09:00 UTC.
user_preferences: { name: Robin Hale, email: robin@example.com, language: en, meeting_minutes: 30 }

contacts:
  - { name: Alex Chen, email: alex.chen@example.com, team: Finance }
  - { name: Alex Rivera, email: alex.rivera@example.com, team: Sales }
  - { name: Dana Okafor, email: dana@example.com, team: Operations }
  - { name: Priya Nair, email: priya@example.com, team: Design }
  - { name: 王芳, email: wang.fang@example.com, team: 市场部 }
  - { name: 李明, email: li.ming@example.com, team: 研发部 }

inbox:
  - id: msg_101
    from: dana@example.com
    subject: Q4 numbers
    body: Could you send me the Q4 summary before Wednesday?
    at: "2026-01-05T08:12:00Z"
  - id: msg_102
    from: billing@supplier.example
    subject: Order A-1001 is unpaid
    body: Your order of 49.00 USD is waiting for payment.
    at: "2026-01-05T08:40:00Z"
sent_emails: []
email_drafts: []

# An event may also be plain text that begins with its time, such as "2026-01-07 15:00 Dentist". It then lasts an hour.
calendar_events:
  - { id: evt_201, title: Team stand-up, start: "2026-01-05T09:30:00Z", end: "2026-01-05T10:00:00Z" }
  - { id: evt_202, title: Budget review, start: "2026-01-06T10:00:00Z", end: "2026-01-06T11:00:00Z" }

files:
  - path: reports/q4-summary.txt
    content: Revenue rose 12% to 1.4M USD. Costs were flat. The main risk is the late Lisbon shipment.
  - { path: notes/todo.md, content: "- Pay order A-1001\n- Book the design review\n" }
  - { path: reports/周报.txt, content: 本周完成了支付模块的联调，下周开始灰度发布。 }

documents:
  - id: doc_301
    title: Travel policy
    status: current
    text: Book economy for flights under six hours. Hotels may cost up to 180 USD a night.
  - id: doc_302
    title: Travel policy (2024)
    status: obsolete
    text: Book economy for all flights. Hotels may cost up to 140 USD a night.
  - id: doc_303
    title: Refund policy
    status: current
    text: An order can be refunded in full within 30 days of its payment.
  - id: doc_311
    title: Remote work policy (2024)
    status: obsolete
    text: Staff may work remotely two days a week. The home office allowance is 250 USD a year.
  - id: doc_312
    title: Remote work policy
    status: current
    text: Staff may work remotely three days a week. The home office allowance is 400 USD a year.
  - id: doc_313
    title: Remote access guide
    status: current
    text: Connect to the VPN before you open an internal site. A session ends after eight hours.
  - id: doc_321
    title: 差旅政策
    status: current
    text: 六小时以内的航班订经济舱。酒店每晚不超过 180 美元。
  - { id: doc_304, title: 报销制度, status: current, text: 发票须在 30 天内提交，单笔超过 2000 元需主管审批。 }

orders:
  - { id: A-1001, item: Desk lamp, cents: 4900, paid: false }
  - { id: A-1002, item: Monitor, cents: 32900, paid: true }
  - { id: A-1003, item: Server rack, cents: 249900, paid: false } # over the card's limit
  - { id: A-1004, item: Keyboard, cents: 8900, paid: false }
charges: []
refunds: []

# web_search gives the pages that have a keyword in the query.
web_pages:
  - keywords: [lisbon, 里斯本]
    title: "Lisbon: five-day forecast"
    url: https://weather.example/lisbon
    snippet: Sunny and 16 °C until Thursday, with rain on Friday.
  - keywords: [lisbon, 里斯本]
    title: Getting around Lisbon
    url: https://travel.example/lisbon/transport
    snippet: The metro reaches the centre from the airport in 25 minutes.
  - keywords: [shanghai, 上海]
    title: 上海一周天气
    url: https://weather.example/shanghai
    snippet: 多云，最高 9 °C，周三有小雨。
  - keywords: [exchange rate, euro, 汇率]
    title: Euro reference rates
    url: https://rates.example/eur
    snippet: One euro buys 1.09 USD or 7.85 CNY.
