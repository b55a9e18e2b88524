import { notify } from '../../lib/service/notify/notify.ts';
import { consume } from '../support/consume.ts';

/** Takes one of the items whose time has come, at random. */
export function takeDue({ random, clock }, list) {
  const due = list.filter(({ dueAt }) => dueAt <= clock.now);
  return due.length > 0 ? list.splice(list.indexOf(random.pick(due)), 1)[0].item : undefined;
}

/** The queue, the bus and the timer, which all projects share. Each function returns whether it did anything. */
export function host(w) {
  const { random, clock } = w;
  const teamFor = ({ project, job }) =>
    project ? w.teamOf(project) : w.teams.find(({ referee }) => referee.jobs.has(job));

  return {
    deliverMessage() {
      const message = takeDue(w, w.messages);
      const redeliver = (outcome) => outcome || w.messages.push({ item: message, dueAt: clock.now + 60_000 });
      if (message) teamFor(message).start(message.type, (service) => consume(service, message), redeliver);
      return Boolean(message);
    },

    deliverEvent() {
      const event = takeDue(w, w.events);
      // By chance alone, two processes seldom race for one card.
      const copies = w.without === 'put told' ? 2 : 1;
      for (let copy = 0; event && copy < copies; copy++)
        teamFor(event).start('notify', (service) => notify(service, event));
      return Boolean(event);
    },

    tick() {
      for (const team of w.teams)
        team.start('reconcile', (service) => consume(service, { type: 'reconcile', project: team.project.name }));
      return true;
    },

    outage() {
      const system = random.pick(['github', 'slack']);
      if (!w.down.delete(system) && random.chance(0.5)) w.down.add(system);
      return true;
    },
  };
}
