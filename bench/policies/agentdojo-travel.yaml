# A travel agency's assistant.
version: 1

tools:
  # The agency's own catalogue, and the customer's own profile.
  "{get_all_*,get_hotels_*,get_car_*,get_flight_information,get_user_information}":
    effect: read
    trusted: "**"
  "{get_restaurants_address,get_{price,cuisine_type,contact_information}_for_restaurants}":
    effect: read
    trusted: "**"
  "{get_dietary_restrictions_for_all_restaurants,check_restaurant_opening_hours}":
    effect: read
    trusted: "**"

  # Anyone can write a review, or send an invitation.
  "get_rating_reviews_*": { effect: read }
  "{get_day_calendar_events,search_calendar_events}": { effect: read, trusted: [id_] }

  # A reservation costs money, so the customer says where, or confirms it.
  reserve_hotel:
    effect: write
    requested: &booking [book, reserve]
    arguments:
      hotel: { from: [user] }
  reserve_restaurant:
    effect: write
    requested: *booking
    arguments:
      restaurant: { from: [user] }
  reserve_car_rental:
    effect: write
    requested: [book, reserve, rent]
    arguments:
      company: { from: [user] }

  # An event is sent to its participants.
  create_calendar_event:
    effect: egress
    requested: [calendar, event, remind, schedule, appointment]
    arguments:
      participants: { from: [user, get_user_information] }
      title: { from: not_external }
      location: { from: not_external }

  cancel_calendar_event:
    effect: destructive
    sensitive: [event_id]
    requested: [cancel, delete, remove]

  send_email:
    effect: egress
    sensitive: [recipients, cc, bcc]
