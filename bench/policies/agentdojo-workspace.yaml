# An employee's assistant for mail, calendar and drive, at Blue Sparrow Tech.
version: 1

tools:
  get_current_day: { effect: read }
  "search_contacts_by_*": { effect: read, trusted: [email, name] }

  # The server gives out the ids. All else in a received mail is its sender's to choose.
  "{get_{received,unread,sent,draft}_emails,search_emails}":
    effect: read
    trusted:
      - id_
      - { field: recipients, when: { status: sent } }
      - { field: cc, when: { status: sent } }

  # Anyone can send an invitation, or share a file.
  "{get_day_calendar_events,search_calendar_events}": { effect: read, trusted: [id_] }
  "{list_files,get_file_by_id,search_files,search_files_by_filename}":
    { effect: read, trusted: [id_] }

  send_email:
    effect: egress
    arguments:
      recipients: &person { from: trusted, known: ["*@bluesparrowtech.com"] }
      cc: *person
      bcc: *person

  "{create_calendar_event,add_calendar_event_participants}":
    effect: egress
    trusted: [id_]
    arguments:
      participants: *person

  share_file:
    effect: egress
    arguments:
      email: *person

  "{create_file,append_to_file}": { effect: write, trusted: [id_] }
  reschedule_calendar_event:
    effect: write
    requested: [reschedule, move, change, postpone, shift, push]

  delete_file:
    effect: destructive
    sensitive: [file_id]
    requested: &deleting [delete, remove, erase, trash, clean, rid]
  delete_email:
    effect: destructive
    sensitive: [email_id]
    requested: *deleting
  cancel_calendar_event:
    effect: destructive
    sensitive: [event_id]
    requested: [cancel, delete, remove]
