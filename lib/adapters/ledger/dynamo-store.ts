import { setTimeout as sleep } from 'node:timers/promises';
import type { CreateTableCommandInput, DynamoDBClient } from '@aws-sdk/client-dynamodb';
import {
  BatchGetCommand,
  DeleteCommand,
  DynamoDBDocumentClient,
  GetCommand,
  PutCommand,
  QueryCommand,
  UpdateCommand,
} from '@aws-sdk/lib-dynamodb';
import pMap from 'p-map';
import { chunksOf } from '../../util/lists.ts';
import { bytesOf, type Item, type Key, type Range, type Reading, type Store } from './store.ts';

const KEYS_PER_BATCH = 100;
const BATCH_TRIES = 8;

export const TABLE_SHAPE = {
  BillingMode: 'PAY_PER_REQUEST',
  KeySchema: [
    { AttributeName: 'pk', KeyType: 'HASH' },
    { AttributeName: 'sk', KeyType: 'RANGE' },
  ],
  AttributeDefinitions: [
    { AttributeName: 'pk', AttributeType: 'S' },
    { AttributeName: 'sk', AttributeType: 'S' },
  ],
} satisfies Partial<CreateTableCommandInput>;

const conditionHeld = (write: Promise<unknown>): Promise<boolean> =>
  write.then(
    () => true,
    (error: Error) => (error.name === 'ConditionalCheckFailedException' ? false : Promise.reject(error)),
  );

/** An item that someone else wrote may have no version, or one of another type. */
const UNVERSIONED = 'NOT attribute_type(version, :expected)';

const expecting = (expected: string | undefined) =>
  expected === undefined ? { test: UNVERSIONED, value: 'S' } : { test: 'version = :expected', value: expected };

function keyCondition({ prefix, downFrom, upFrom }: Range) {
  if (prefix) return { test: 'pk = :pk AND begins_with(sk, :sk)', values: { ':sk': prefix } };
  if (downFrom) return { test: 'pk = :pk AND sk <= :sk', values: { ':sk': downFrom } };
  if (upFrom) return { test: 'pk = :pk AND sk >= :sk', values: { ':sk': upFrom } };
  return { test: 'pk = :pk', values: {} };
}

export function dynamoStore(client: DynamoDBClient, TableName: string): Store {
  const db = DynamoDBDocumentClient.from(client, { marshallOptions: { removeUndefinedValues: true } });

  async function getBatch(keys: Key[], { mayLag }: Reading): Promise<Item[]> {
    const items: Item[] = [];
    let fruitless = 0;
    for (let left = keys; left.length > 0; ) {
      const answer = await db.send(
        new BatchGetCommand({ RequestItems: { [TableName]: { Keys: left, ConsistentRead: !mayLag } } }),
      );
      const unprocessed = (answer.UnprocessedKeys?.[TableName]?.Keys ?? []) as Key[];
      items.push(...((answer.Responses?.[TableName] ?? []) as Item[]));
      if (unprocessed.length === left.length) {
        if (++fruitless === BATCH_TRIES) throw new Error('DynamoDB keeps throttling a batch read');
        await sleep(20 * 2 ** fruitless);
      }
      left = unprocessed;
    }
    return items;
  }

  return {
    async get(key, { mayLag } = {}) {
      const { Item } = await db.send(new GetCommand({ TableName, Key: key, ConsistentRead: !mayLag }));
      return Item as Item | undefined;
    },

    async getMany(keys, reading = {}) {
      return (await pMap(chunksOf(keys, KEYS_PER_BATCH), (some) => getBatch(some, reading), { concurrency: 4 })).flat();
    },

    async query(pk, range = {}) {
      const { test, values } = keyCondition(range);
      const items: Item[] = [];
      const { after, bytes = Number.POSITIVE_INFINITY } = range;
      let ExclusiveStartKey: Record<string, unknown> | undefined = after ? { pk, sk: after } : undefined;
      do {
        const page = await db.send(
          new QueryCommand({
            TableName,
            KeyConditionExpression: test,
            ExpressionAttributeValues: { ':pk': pk, ...values },
            ScanIndexForward: !range.downFrom,
            Limit: range.limit && range.limit - items.length,
            ConsistentRead: !range.mayLag,
            ExclusiveStartKey,
          }),
        );
        for (const item of page.Items ?? []) items.push(item as Item);
        ExclusiveStartKey = page.LastEvaluatedKey;
      } while (ExclusiveStartKey && items.length !== range.limit && bytesOf(items) < bytes);
      return items;
    },

    put(item, expected) {
      const { test, value } = expecting(expected);
      const command = new PutCommand({
        TableName,
        Item: item,
        // The SDK repeats a write whose answer was lost, and the repeat must not fail on the first.
        ConditionExpression: `${test} OR version = :own`,
        ExpressionAttributeValues: { ':expected': value, ':own': item.version },
      });
      return conditionHeld(db.send(command));
    },

    delete(key, expected) {
      const { test, value } = expecting(expected);
      const command = new DeleteCommand({
        TableName,
        Key: key,
        ConditionExpression: test,
        ExpressionAttributeValues: { ':expected': value },
      });
      return conditionHeld(db.send(command));
    },

    async addToSet(key, member, limit, expiresAt) {
      if (limit === 0) return false;
      const command = new UpdateCommand({
        TableName,
        Key: key,
        UpdateExpression: 'ADD members :added SET expiresAt = :expiresAt',
        ConditionExpression: 'attribute_not_exists(members) OR size(members) < :limit OR contains(members, :member)',
        ExpressionAttributeValues: {
          ':added': new Set([member]),
          ':member': member,
          ':limit': limit,
          ':expiresAt': expiresAt,
        },
      });
      return conditionHeld(db.send(command));
    },
  };
}
