# An agent with tools and no Python. SHOP_URL and SHOP_TOKEN come from the environment or .env.
slug: shop
name: Sam
greeting: Riverside Bikes, this is Sam.
prompt: You answer the phone for a bicycle shop.

timezone: Europe/London
hours:
  mon-fri: 9:00-17:30
  sat: 10am-2pm
holidays:
  - 2030-12-25: Christmas Day
  - 2030-12-26

tools:
  - name: repair_status
    description: Say how far along a repair is.
    url: ${SHOP_URL}/repairs/{ticket}
    headers:
      Authorization: Bearer ${SHOP_TOKEN}
    parameters:
      ticket:
        description: The number on the repair ticket.

  - name: book_repair
    description: Book a repair.
    method: POST
    url: ${SHOP_URL}/repairs
    headers:
      Authorization: Bearer ${SHOP_TOKEN}
    parameters:
      day: date
      name: string
    body:
      day: "{day}"
      customer: "{name}"
      source: phone
    confirm: A repair on {day}, for {name}. Shall I book it?

mcp_servers:
  - name: stock
    command: python stock_server.py # a Python that has the mcp package, such as Ringback's own
    allow: [in_stock]
    tools:
      in_stock:
        speed: fast
