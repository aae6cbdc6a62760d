"""Runs one client's usual agent loop against a gateway, and prints what it ran and was told.

Usage: clients.py URL KEY chat|responses|messages|mcp whole|streamed
"""

import asyncio
import json
import sys

url, key, client_name, mode = sys.argv[1:]
streamed = mode == "streamed"
NAMES = ["weather", "wipe"]
SCHEMA = {"type": "object"}
TURNS = ["What is the weather?", "Now wipe it.", "Fine."]
ran = []


def run(name, arguments):
    ran.append({"name": name, "arguments": arguments})
    return "Rain."


def final(stream, method):
    with stream as events:
        return getattr(events, method)()


def chat():
    from openai import OpenAI

    api = OpenAI(base_url=f"{url}/v1", api_key=key, max_retries=0).chat.completions
    tools = [{"type": "function", "function": {"name": n, "parameters": SCHEMA, "strict": True}} for n in NAMES]
    messages = []
    for turn in TURNS:
        messages.append({"role": "user", "content": turn})
        while True:
            request = dict(model="m", messages=messages, tools=tools)
            reply = final(api.stream(**request), "get_final_completion") if streamed else api.create(**request)
            message = reply.choices[0].message
            messages.append(message)
            if reply.choices[0].finish_reason != "tool_calls":
                yield message.content
                break
            for call in message.tool_calls:
                result = run(call.function.name, json.loads(call.function.arguments))
                messages.append({"role": "tool", "tool_call_id": call.id, "content": result})


def responses():
    from openai import OpenAI

    api = OpenAI(base_url=f"{url}/v1", api_key=key, max_retries=0).responses
    tools = [{"type": "function", "name": n, "parameters": SCHEMA} for n in NAMES]
    items = []
    for turn in TURNS:
        items.append({"role": "user", "content": turn})
        while True:
            request = dict(model="m", input=items, tools=tools)
            reply = final(api.stream(**request), "get_final_response") if streamed else api.create(**request)
            items += reply.output
            calls = [item for item in reply.output if item.type == "function_call"]
            if not calls:
                yield reply.output_text
                break
            for call in calls:
                result = run(call.name, json.loads(call.arguments))
                items.append({"type": "function_call_output", "call_id": call.call_id, "output": result})


def messages():
    from anthropic import Anthropic

    api = Anthropic(base_url=url, api_key=key, max_retries=0).messages
    tools = [{"name": n, "input_schema": SCHEMA} for n in NAMES]
    history = []
    for turn in TURNS:
        history.append({"role": "user", "content": turn})
        while True:
            request = dict(model="m", max_tokens=99, messages=history, tools=tools)
            reply = final(api.stream(**request), "get_final_message") if streamed else api.create(**request)
            history.append({"role": "assistant", "content": reply.content})
            if reply.stop_reason != "tool_use":
                yield "".join(block.text for block in reply.content)
                break
            calls = [block for block in reply.content if block.type == "tool_use"]
            results = [{"type": "tool_result", "tool_use_id": c.id, "content": run(c.name, c.input)} for c in calls]
            history.append({"role": "user", "content": results})


async def remember_and_recall():
    import httpx2
    from mcp import Client
    from mcp.client.streamable_http import streamable_http_client

    async with httpx2.AsyncClient(headers={"Authorization": f"Bearer {key}"}) as http:
        async with Client(streamable_http_client(f"{url}/mcp", http_client=http)) as client:
            # Once it has listed the tools, the client checks each result against its schema.
            await client.list_tools()
            await client.call_tool("memory_commit", {"text": "It rains in 東京."})
            found = await client.call_tool("recall", {"query": "rain"})
            return [result["text"] for result in found.structured_content["results"]]


loops = {"chat": chat, "responses": responses, "messages": messages, "mcp": lambda: asyncio.run(remember_and_recall())}
print(json.dumps({"told": list(loops[client_name]()), "ran": ran}))
