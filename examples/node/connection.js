// The calls that these examples make, as promises and streams.

import * as grpc from '@grpc/grpc-js';
import { loadSync } from '@grpc/proto-loader';

/**
 * `npm run types` generates these. Only tsc needs them.
 * @import { ProtoGrpcType } from './generated/service'
 * @import { FindRouteRequest } from './generated/curvecast/v1/FindRouteRequest'
 * @import { FindRouteResponse__Output } from './generated/curvecast/v1/FindRouteResponse'
 * @import { ProbeResponse__Output } from './generated/curvecast/v1/ProbeResponse'
 * @import { SampleRequest } from './generated/curvecast/v1/SampleRequest'
 * @import { SampleResponse__Output } from './generated/curvecast/v1/SampleResponse'
 * @import { SampleSceneRequest } from './generated/curvecast/v1/SampleSceneRequest'
 * @import { SampleSceneResponse__Output } from './generated/curvecast/v1/SampleSceneResponse'
 * @import { WatchRequest } from './generated/curvecast/v1/WatchRequest'
 */

const DEADLINE_MS = 10_000;

const CHANNEL_OPTIONS = {
  // Notice a server that has vanished, and find it soon after it is back.
  'grpc.keepalive_time_ms': 10_000,
  'grpc.initial_reconnect_backoff_ms': 100,
  'grpc.max_reconnect_backoff_ms': 1000,
  // Otherwise clients of one address share a socket, and a probe would queue behind a snapshot.
  'grpc.use_local_subchannel_pool': 1,
};

/**
 * Whether a call failed with one of these gRPC status codes.
 * @param {unknown} error
 * @param {grpc.status[]} codes
 */
export function hasCode(error, ...codes) {
  return error instanceof Error && 'code' in error && codes.some((code) => code === error.code);
}

/**
 * Whether a call failed because the server went away. A reset stream shows as one of the last two.
 * @param {unknown} error
 */
export function isOutage(error) {
  const { UNAVAILABLE, DEADLINE_EXCEEDED, CANCELLED, INTERNAL } = grpc.status;
  return hasCode(error, UNAVAILABLE, DEADLINE_EXCEEDED, CANCELLED, INTERNAL);
}

/** Connects when it is first used, and again whenever it has to. */
export class Connection {
  #metadata = new grpc.Metadata();
  #probes;
  #sync;
  #query;

  /**
   * @param {string} address HOST:PORT.
   * @param {string} protos The folder that holds curvecast/v1/service.proto.
   * @param {string} [token]
   */
  constructor(address, protos, token) {
    const definition = loadSync('curvecast/v1/service.proto', {
      includeDirs: [protos],
      keepCase: true,
      // A commit id takes all 64 bits, of which a Number would keep 53.
      longs: String,
      enums: String,
      defaults: true,
      oneofs: true,
    });
    const loaded = /** @type {unknown} */ (grpc.loadPackageDefinition(definition));
    const { QueryService, SyncService } = /** @type {ProtoGrpcType} */ (loaded).curvecast.v1;
    const credentials = grpc.credentials.createInsecure();
    this.#probes = new SyncService(address, credentials, CHANNEL_OPTIONS);
    this.#sync = new SyncService(address, credentials, CHANNEL_OPTIONS);
    this.#query = new QueryService(address, credentials, CHANNEL_OPTIONS);
    if (token) this.#metadata.set('authorization', `Bearer ${token}`);
  }

  /** @returns {Promise<ProbeResponse__Output>} */
  probe() {
    return unary((limit, done) => this.#probes.Probe({}, this.#metadata, limit, done));
  }

  /**
   * @param {SampleSceneRequest} request
   * @returns {Promise<SampleSceneResponse__Output>}
   */
  sampleScene(request) {
    return unary((limit, done) => this.#query.SampleScene(request, this.#metadata, limit, done));
  }

  /**
   * @param {SampleRequest} request
   * @returns {Promise<SampleResponse__Output>}
   */
  sample(request) {
    return unary((limit, done) => this.#query.Sample(request, this.#metadata, limit, done));
  }

  /**
   * @param {FindRouteRequest} request
   * @returns {Promise<FindRouteResponse__Output>}
   */
  findRoute(request) {
    return unary((limit, done) => this.#query.FindRoute(request, this.#metadata, limit, done));
  }

  /** @param {WatchRequest} request */
  watch(request) {
    return this.#sync.Watch(request, this.#metadata);
  }

  close() {
    for (const client of [this.#probes, this.#sync, this.#query]) client.close();
  }
}

/**
 * @template Reply
 * @param {(limit: grpc.CallOptions, done: grpc.requestCallback<Reply>) => void} start
 * @returns {Promise<Reply>}
 */
function unary(start) {
  return new Promise((resolve, reject) => {
    const deadline = Date.now() + DEADLINE_MS;
    start({ deadline }, (error, reply) => (reply ? resolve(reply) : reject(error)));
  });
}
