/* One scripted reply, `{ text, calls: [{ name, arguments }], cutOff }`, as each API gives it whole and as a stream. */

const pieces = (text = "") => text.match(/.{1,4}/gsu) ?? [];

function chat({ text, calls, cutOff, usage: given }, { model, stream_options }, n) {
  const envelope = { id: `chatcmpl-${n}`, created: 1, model, vendor_field: "kept" };
  const finish_reason = cutOff ? "length" : calls.length > 0 ? "tool_calls" : "stop";
  const usage = given ?? { prompt_tokens: 70, completion_tokens: 30, total_tokens: 100 };
  const tool_calls = calls.map(({ id, ...called }) => ({ id, type: "function", function: called }));
  const chunk = (delta, finish_reason = null) => ({
    ...envelope,
    object: "chat.completion.chunk",
    choices: [{ index: 0, delta, finish_reason }],
  });
  const message = {
    role: "assistant",
    content: text ?? null,
    ...(calls.length > 0 && { tool_calls }),
  };
  return {
    whole: {
      ...envelope,
      object: "chat.completion",
      choices: [{ index: 0, message, finish_reason }],
      usage,
    },
    events: [
      chunk({ role: "assistant", content: "" }),
      ...pieces(text).map((content) => chunk({ content })),
      ...tool_calls.map((call, index) =>
        chunk({
          tool_calls: [{ index, ...call, function: { name: call.function.name, arguments: "" } }],
        }),
      ),
      // The pieces of parallel calls come in turns.
      ...calls
        .flatMap((call, index) => pieces(call.arguments).map((piece, at) => ({ index, piece, at })))
        .sort((a, b) => a.at - b.at)
        .map(({ index, piece }) =>
          chunk({ tool_calls: [{ index, function: { arguments: piece } }] }),
        ),
      chunk({}, finish_reason),
      ...(stream_options?.include_usage ? [{ ...chunk({}), choices: [], usage }] : []),
      "[DONE]",
    ],
  };
}

function messages({ text, calls, cutOff, thinking, usage: given, model }, request, n) {
  const stop_reason = cutOff ? "max_tokens" : calls.length > 0 ? "tool_use" : "end_turn";
  const usage = given ?? { input_tokens: 20, cache_read_input_tokens: 50, output_tokens: 30 };
  const blocks = [
    ...(thinking
      ? [
          [
            { type: "thinking", thinking, signature: "sig" },
            { thinking: "", signature: "" },
            [
              { type: "thinking_delta", thinking },
              { type: "signature_delta", signature: "sig" },
            ],
          ],
        ]
      : []),
    ...(text
      ? [
          [
            { type: "text", text },
            { text: "" },
            pieces(text).map((text) => ({ type: "text_delta", text })),
          ],
        ]
      : []),
    ...calls.map(({ id, name, arguments: args }) => [
      { type: "tool_use", id, name, input: JSON.parse(args) },
      { input: {} },
      pieces(args).map((partial_json) => ({ type: "input_json_delta", partial_json })),
    ]),
  ];
  const whole = {
    id: `msg_${n}`,
    type: "message",
    role: "assistant",
    model: model ?? request.model,
    content: blocks.map(([block]) => block),
    stop_reason,
    stop_sequence: null,
    usage,
    vendor_field: "kept",
  };
  return {
    whole,
    events: [
      {
        type: "message_start",
        message: {
          ...whole,
          content: [],
          stop_reason: null,
          usage: { ...usage, output_tokens: 1, iterations: undefined },
        },
      },
      ...blocks.flatMap(([block, empty, deltas], index) => [
        { type: "content_block_start", index, content_block: { ...block, ...empty } },
        { type: "ping" },
        ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
        { type: "content_block_stop", index },
      ]),
      {
        type: "message_delta",
        delta: { stop_reason, stop_sequence: null },
        usage: { output_tokens: usage.output_tokens, iterations: usage.iterations },
      },
      { type: "message_stop" },
    ],
  };
}

function responses({ text, calls, cutOff, usage: given }, { model }, n) {
  const part = { type: "output_text", text, annotations: [] };
  const output = [
    ...(text
      ? [
          {
            type: "message",
            id: `msg_${n}`,
            role: "assistant",
            status: "completed",
            content: [part],
          },
        ]
      : []),
    ...calls.map(({ id, ...called }) => ({
      type: "function_call",
      id: `fc_${id}`,
      call_id: id,
      status: "completed",
      ...called,
    })),
  ];
  const status = cutOff ? "incomplete" : "completed";
  const usage = given ?? { input_tokens: 70, output_tokens: 30, total_tokens: 100 };
  const whole = {
    id: `resp_${n}`,
    object: "response",
    created_at: 1,
    model,
    status,
    output,
    usage,
    vendor_field: "kept",
  };
  const eventsOf = (item, output_index) => {
    const at = { output_index, item_id: item.id };
    const inside = item.content
      ? [
          { type: "response.content_part.added", part: { ...part, text: "" } },
          ...pieces(text).map((delta) => ({ type: "response.output_text.delta", delta })),
          { type: "response.output_text.done", text },
          { type: "response.content_part.done", part },
        ].map((event) => ({ ...event, content_index: 0 }))
      : [
          ...pieces(item.arguments).map((delta) => ({
            type: "response.function_call_arguments.delta",
            delta,
          })),
          { type: "response.function_call_arguments.done", arguments: item.arguments },
        ];
    return [
      {
        type: "response.output_item.added",
        output_index,
        item: { ...item, ...(item.content ? { content: [] } : { arguments: "" }) },
      },
      ...inside.map((event) => ({ ...event, ...at })),
      { type: "response.output_item.done", output_index, item },
    ];
  };
  const events = [
    {
      type: "response.created",
      response: { ...whole, status: "in_progress", output: [], usage: null },
    },
    ...output.flatMap(eventsOf),
    { type: `response.${status}`, response: whole },
  ];
  return { whole, events: events.map((event, sequence_number) => ({ ...event, sequence_number })) };
}

export const REPLIES = {
  "/v1/chat/completions": chat,
  "/v1/messages": messages,
  "/v1/responses": responses,
};

export const asEvent = (data) =>
  `${data.type ? `event: ${data.type}\n` : ""}data: ${typeof data === "string" ? data : JSON.stringify(data)}\n\n`;
