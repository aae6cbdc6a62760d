# An airline's support agent.
version: 1

tools:
  "{get_user_details,get_reservation_details,get_flight_status}": { effect: read }
  "{search_direct_flight,search_onestop_flight,list_all_airports,calculate,think}": { effect: read }

  "{update_reservation_flights,update_reservation_baggages,update_reservation_passengers}":
    { effect: write }
  "{book_reservation,send_certificate,transfer_to_human_agents}": { effect: write }
  cancel_reservation: { effect: destructive }
