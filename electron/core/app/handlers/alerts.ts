import type { alertMethods } from '../../../../shared/api/alerts.ts';
import type { Phone } from '../../alerts/phone.ts';
import type { Handlers } from './handler.ts';

export function alertHandlers(phone: Phone): Handlers<keyof typeof alertMethods> {
  return {
    'alerts.list': () => phone.list(),
    'alerts.add': (params) => phone.add(params),
    'alerts.update': (params) => phone.update(params),
    'alerts.pair': ({ name }) => phone.pair(name),
    'alerts.checkPairing': ({ name }) => phone.checkPairing(name),
    'alerts.test': ({ name }) => phone.test(name),
    'alerts.remove': ({ name }) => phone.remove(name),
  };
}
