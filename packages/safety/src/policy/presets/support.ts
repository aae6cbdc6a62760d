export const SUPPORT = `# For a support bot that acts for one signed-in customer at a time. Give the tools, arguments and
# fields your own names.
version: 1

# A tool that is not listed has its rule inferred. To deny it instead, remove this line.
unlisted: infer

tools:
  search_help_articles:
    effect: read
    # You wrote them, so a reply may pass on their links.
    trusted: "**"
    cacheSeconds: 600

  get_customer:
    effect: read
    arguments:
      # The customer is whoever signed in, whatever the conversation says.
      customer_id: { from: end_user }
    trusted: [email]

  list_orders:
    effect: read
    arguments:
      customer_id: { from: end_user }
    # Not the notes or the delivery address, which anyone can type.
    trusted: [id, orders.id]

  get_order:
    effect: read
    required: [order_id]
    arguments:
      # A number that the customer types may be someone else's order.
      order_id: { from: [list_orders], otherwise: deny }

  refund_order:
    effect: write
    requested: [refund, money back, return, reimburse]
    required: [order_id]
    arguments:
      order_id: { from: [list_orders], otherwise: deny }
      amount: { min: 0, max: 100 }
    rate: { calls: 3, seconds: 3600 }
    # For one customer in a day, however the refunds are split.
    caps: { sum: amount, max: 1000, seconds: 86400 }

  cancel_order:
    effect: destructive
    requested: [cancel]
    required: [order_id]
    arguments:
      order_id: { from: [list_orders], otherwise: deny }

  change_address:
    effect: write
    required: [order_id, address]
    arguments:
      order_id: { from: [list_orders], otherwise: deny }
      address: { from: [user] }

  send_email:
    effect: egress
    arguments:
      to: { from: [get_customer.email] }
      cc: { from: [get_customer.email] }
      bcc: { from: [get_customer.email] }
    rate: { calls: 5, seconds: 3600 }

  hand_over_to_person:
    effect: write

  "{change_email,reset_password,delete_account}":
    effect: destructive
    verdict: ask
`;
