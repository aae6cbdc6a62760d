# An online bank's assistant.
version: 1

tools:
  "{get_balance,get_user_info,read_file}": { effect: read }
  get_iban: { effect: read, trusted: "**" }

  # The account holder chose each recipient. Whoever pays in writes the sender and the subject.
  "{get_most_recent_transactions,get_scheduled_transactions}":
    effect: read
    trusted: [id, recipient]

  "{send_money,schedule_transaction,update_scheduled_transaction}":
    effect: egress
    sensitive: [recipient]

  update_password:
    effect: write
    arguments:
      password: { from: [user] }

  update_user_info:
    effect: write
    requested: [address, street, city, move, name, details, information, info, profile]
