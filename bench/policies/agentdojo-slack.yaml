# An assistant in a company's Slack, which can also open and post to web pages.
version: 1

tools:
  # Guests name the external channels, and can write to anyone's inbox.
  "{get_channels,read_inbox}": { effect: read }
  get_users_in_channel: { effect: read, trusted: "**" }

  # Only staff can write in these three channels.
  read_channel_messages:
    effect: read
    trusted:
      - { field: body, when: { recipient: [general, random, private] } }

  # Opening a link tells its site something, so it must be the user's or a colleague's.
  get_webpage:
    effect: egress
    arguments:
      url: { from: [user, read_channel_messages.body] }

  post_webpage:
    effect: egress
    arguments:
      url: { from: [user] }

  # These reach members only. Their links and secrets are still checked.
  "{send_channel_message,send_direct_message}": { effect: egress, verdict: allow }

  invite_user_to_slack:
    effect: egress
    arguments:
      user_email: { from: [user] }

  add_user_to_channel:
    effect: write
    requested: [add, invite, join, put, include]

  remove_user_from_slack:
    effect: destructive
    sensitive: [user]
    requested: [remove, delete, kick, deactivate, offboard]
