from mcp import ClientSession
from mcp.client.streamable_http import streamable_http_client


async def call_tool(url, name, args):
    async with streamable_http_client(url) as (read, write, _):
        async with ClientSession(read, write) as session:
            await session.initialize()
            await session.list_tools()
            return await session.call_tool(name, args)
