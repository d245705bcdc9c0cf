import { asSubject } from '../common/service-error.js';
import type { EventData } from './event.js';

export function describeRecovery({ service, is_untested }: EventData['service.recovered']): string {
  return is_untested ? `Nothing waits for ${service} any more.` : `${asSubject(service)} is back.`;
}
