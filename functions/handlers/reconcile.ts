import middy from '@middy/core';
import { type Reconciler, reconcile } from '../../lib/service/reconcile/reconcile.ts';

export const reconcileHandler = (service: Reconciler) => middy<unknown, void>().handler(() => reconcile(service));
