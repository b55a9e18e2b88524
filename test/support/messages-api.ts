import { once } from 'node:events';
import http from 'node:http';
import { json } from 'node:stream/consumers';

const USAGE = { input_tokens: 10_000, cache_read_input_tokens: 50_000, output_tokens: 1000 };

function eventsOf({ tool, input, text }, model, id) {
  const [block, delta] = tool
    ? [
        { type: 'tool_use', id: `toolu_${id}`, name: tool, input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify(input) },
      ]
    : [
        { type: 'text', text: '' },
        { type: 'text_delta', text },
      ];
  const usage = { ...USAGE, output_tokens: 1 };
  return [
    {
      type: 'message_start',
      message: { id: `msg_${id}`, type: 'message', role: 'assistant', model, content: [], usage },
    },
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    {
      type: 'message_delta',
      delta: { stop_reason: tool ? 'tool_use' : 'end_turn' },
      usage: { output_tokens: USAGE.output_tokens },
    },
    { type: 'message_stop' },
  ];
}

/**
 * A Messages API on loopback that plays `script`, one step per request, and then repeats the last step.
 * A step is `{tool, input}`, `{text}` or `{status}`. Every answer uses the same number of tokens.
 */
export async function messagesApi(script) {
  const requests = [];
  const server = http.createServer(async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(404).end();
    const body = await json(request);
    const step = script[requests.length] ?? script.at(-1);
    requests.push({ key: request.headers['x-api-key'], body });
    if (step.status) {
      response.writeHead(step.status, { 'content-type': 'application/json' });
      return response.end(JSON.stringify({ type: 'error', error: { type: 'api_error', message: step.message } }));
    }
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of eventsOf(step, body.model, requests.length))
      response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, requests, close: () => server.close() };
}
