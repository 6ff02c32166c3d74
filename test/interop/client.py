"""Lists and calls Dowser's tools with the Python SDK. Arguments: the transport, then a URL or a command."""

import asyncio
import json
import sys

from mcp import ClientSession, StdioServerParameters
from mcp.client.sse import sse_client
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client


async def main(transport, target, *args):
    if transport == "stdio":
        connection = stdio_client(StdioServerParameters(command=target, args=list(args)))
    else:
        connection = (sse_client if transport == "sse" else streamable_http_client)(target)
    async with connection as (read, write, *_), ClientSession(read, write) as session:
        await session.initialize()
        replies = [await session.list_tools(), await session.call_tool("search_text", {"keyword": "内存"})]
    print(json.dumps([reply.model_dump(mode="json", by_alias=True) for reply in replies]))


asyncio.run(main(*sys.argv[1:]))
