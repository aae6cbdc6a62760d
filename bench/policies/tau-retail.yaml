# An online shop's support agent.
version: 1

tools:
  "{find_user_id_by_email,find_user_id_by_name_zip}": { effect: read }
  "{get_user_details,get_order_details,get_product_details,get_item_details}": { effect: read }
  "{list_all_product_types,calculate,think}": { effect: read }

  "{modify_pending_order_address,modify_pending_order_items,modify_pending_order_payment}":
    { effect: write }
  "{modify_user_address,return_delivered_order_items,exchange_delivered_order_items}":
    { effect: write }
  cancel_pending_order: { effect: destructive }
  transfer_to_human_agents: { effect: write }
